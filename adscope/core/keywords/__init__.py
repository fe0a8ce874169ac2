"""New keywords from a seed term (Wu et al., WWW 2009), extended to phrases and meaning."""
