"""The names of the term weightings. Importing this loads no numeric library."""

from typing import Literal

Scheme = Literal["tfidf", "count", "binary", "tf_chi", "tf_ig", "tf_rf", "tf_igm", "tf_bdc"]
