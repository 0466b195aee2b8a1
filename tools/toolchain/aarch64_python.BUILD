exports_files(["python"])
