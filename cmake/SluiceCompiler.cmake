# Sets `problem` to a plain message where an old compiler would give pages of errors, and otherwise to nothing.
function(sluice_check_compiler problem)
  try_compile(is_new_enough SOURCE_FROM_CONTENT check.cpp [[
    #include <version>
    static_assert(_GLIBCXX_RELEASE >= 16);
    #ifdef __clang__
    static_assert(__clang_major__ >= 22);
    #endif
    int main() {}
  ]] NO_CACHE CXX_STANDARD 17)
  set(${problem} "")
  if(NOT is_new_enough)
    string(CONCAT ${problem} "Sluice needs GCC 16, or Clang 22 with GCC 16's standard library (see --gcc-install-dir), "
           "and ${CMAKE_CXX_COMPILER} ${CMAKE_CXX_COMPILER_VERSION} is neither. Set CXX, and use an empty build folder.")
  endif()
  return(PROPAGATE ${problem})
endfunction()
