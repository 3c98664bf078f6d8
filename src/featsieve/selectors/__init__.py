"""Feature selectors. They take arrays and know nothing of files, studies or Snakemake."""
