"""The methods that papers on spectra compare with."""
