"""A linear model of DATE's dimensions, made to carry over to systems that it has never seen.

The kind of utterance (domain and speech act) comes from its wording. The task comes from the task model's
cues, which labelled examples can then adjust.
"""
