"""Yang et al. (2008): sensor nodes and a base station that classify by sparse representation."""
