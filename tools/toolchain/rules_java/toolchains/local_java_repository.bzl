"""Part of the stand-in for rules_java."""

def local_java_repository(**_kwargs):
    pass
