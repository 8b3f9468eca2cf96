"""Training a linker. Needs the train extra."""
