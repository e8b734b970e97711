"""`rmdd evaluate fusion`: the RMDD paper's tables, leaving one participant out."""
