"""The parts of `Drafter`: exact matches, sentences, ICU messages and forced drafts."""
