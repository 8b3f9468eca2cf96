"""Training the review tagger. Needs the train extra; nothing at run time imports it."""
