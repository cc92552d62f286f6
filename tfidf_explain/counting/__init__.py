"""Documents to sparse counts and corpus statistics. The only part that reads the whole corpus."""
