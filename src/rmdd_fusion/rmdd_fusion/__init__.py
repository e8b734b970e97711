"""HRG-BFV fusion, confirmation and alerts."""
