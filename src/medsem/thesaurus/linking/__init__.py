"""Terms to codes in any system."""
