exports_files([
    "cuobjdump",
    "nvdisasm",
])
