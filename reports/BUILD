exports_files(glob(["*.json"]))
