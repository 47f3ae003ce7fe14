// Usage: loader PLUGIN ARGUMENT...
#include <dlfcn.h>

#include <cstdio>

int main(int argc, char** argv) {
    void* plugin = dlopen(argv[1], RTLD_NOW);
    void* entry = plugin != nullptr ? dlsym(plugin, "main") : nullptr;
    if (entry == nullptr) {
        std::fprintf(stderr, "%s\n", dlerror());
        return 1;
    }
    return reinterpret_cast<int (*)(int, char**)>(entry)(argc - 1, argv + 1);
}
