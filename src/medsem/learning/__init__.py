"""What training and scoring share across subjects."""
