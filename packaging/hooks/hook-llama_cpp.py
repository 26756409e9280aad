"""ctypes opens these from llama_cpp/lib by name, where the analysis cannot see them."""

from PyInstaller.utils.hooks import collect_dynamic_libs, copy_metadata

# Linux opens NAME.so, which links to NAME.so.1. NAME.so.1.0.0 is a third copy that nothing opens.
binaries = collect_dynamic_libs(
    "llama_cpp", search_patterns=["*.dll", "*.dylib", "*.so", "*.so.[0-9]"]
)
datas = copy_metadata("llama-cpp-python")
