// Debian's libc++ has std::string compiled for speed. Compiled here, it is optimized for size with its
// callers.

#include <string>

// NOLINTBEGIN: the names and signatures are the library's.
template class std::basic_string<char>;
template std::string& std::string::__assign_no_alias<false>(const char*, std::size_t);
template std::string& std::string::__assign_no_alias<true>(const char*, std::size_t);
template std::string std::operator+(const char*, const std::string&);

std::string std::to_string(unsigned long long value) {
    const char last_digit = static_cast<char>('0' + value % 10);
    return (value < 10 ? string{} : to_string(value / 10)) + last_digit;
}

std::string std::to_string(long long value) {
    const auto bits = static_cast<unsigned long long>(value);
    return value < 0 ? "-" + to_string(-bits) : to_string(bits);
}

std::string std::to_string(unsigned long value) {
    return to_string(static_cast<unsigned long long>(value));
}

std::string std::to_string(int value) {
    return to_string(static_cast<long long>(value));
}
// NOLINTEND
