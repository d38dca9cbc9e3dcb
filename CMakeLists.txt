cmake_minimum_required(VERSION 3.16)
project(permscope VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "A terminal debugger for transpose rewrites in MLIR")

option(PERMSCOPE_WERROR "Treat warnings as errors" OFF)
option(PERMSCOPE_SANITIZE "Build with ASan and UBSan" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE PERMSCOPE_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wvla
                    -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wwrite-strings)
if(PERMSCOPE_WERROR)
  add_compile_options(-Werror)
endif()
if(PERMSCOPE_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -g)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(XXHASH REQUIRED libxxhash)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS core/*.c)
add_library(permscope_core STATIC ${core_sources})
target_include_directories(permscope_core PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(permscope_core SYSTEM PRIVATE ${XXHASH_INCLUDE_DIRS})
target_link_libraries(permscope_core PUBLIC m)
