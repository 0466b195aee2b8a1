exports_files([
    "clang",
    "clang-tidy",
])
