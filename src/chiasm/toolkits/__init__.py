"""The files of Moses, cdec and Joshua."""
