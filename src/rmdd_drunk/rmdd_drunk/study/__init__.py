"""The offline study of the alcohol paper: fourteen schemes, and what each variable adds."""
