"""Running a pretrained translator, the *base engine*, by CTranslate2."""
