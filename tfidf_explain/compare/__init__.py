"""Two sides compared: their cells, the proved causes of a difference, and fixes."""
