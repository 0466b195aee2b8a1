exports_files(["cmake"])
