"""What training, prediction and reproduction share."""
