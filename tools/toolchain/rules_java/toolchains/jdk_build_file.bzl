"""Part of the stand-in for rules_java."""

JDK_BUILD_TEMPLATE = ""
