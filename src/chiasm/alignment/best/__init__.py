"""The default aligner: two HMMs trained by agreement, in bounded memory."""
