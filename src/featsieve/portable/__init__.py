"""A model as one file of Python, JavaScript, Java or SQL. The model is data, which a template reads."""
