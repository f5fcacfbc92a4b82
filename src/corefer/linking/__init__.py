"""The paper in its order: pairs, sieves, features, classifiers and decoders."""
