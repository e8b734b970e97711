# The RMDD paper's constants and evidence: 1 s windows, and the overall risk alone.
version: 1
