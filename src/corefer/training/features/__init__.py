"""The workbench of Uryupina & Moschitti 2015: learners, feature induction and experiments."""
