"""From the numbers that someone has to the formula that made them."""
