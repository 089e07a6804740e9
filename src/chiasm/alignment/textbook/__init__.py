"""The IBM models and the HMM, each trained in one direction."""
