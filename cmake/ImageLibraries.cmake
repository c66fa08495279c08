# Finds the libraries of clkit::clkit. A static clkit passes these lists on to the programs that link it.
find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
set(clkit_image_modules lcms2 libexif)
set(clkit_image_packages libexif-dev libjpeg-dev liblcms2-dev libpng-dev pkg-config)

# Adds `name` to clkit_image_formats if CLKIT_WITH_<name> allows it and the library is there. pkg-config looks for any
# modules that follow `package`; otherwise `found` already tells.
macro(clkit_optional_format name default package)
    set(CLKIT_WITH_${name} ${default} CACHE STRING "Whether to use ${package}: ON, OFF, or AUTO to use it if it is found")
    set_property(CACHE CLKIT_WITH_${name} PROPERTY STRINGS AUTO ON OFF)
    if(CLKIT_WITH_${name} AND ${ARGC} GREATER 3)
        pkg_check_modules(clkit_${name} QUIET ${ARGN})
        set(found ${clkit_${name}_FOUND})
    endif()
    string(TOUPPER "${CLKIT_WITH_${name}}" wish)
    if(wish AND found)
        list(APPEND clkit_image_formats ${name})
        list(APPEND clkit_image_modules ${ARGN})
        list(APPEND clkit_image_packages ${package})
    elseif(wish STREQUAL "AUTO")
        message(STATUS "clkit: CLKIT_WITH_${name} is left out, because ${package} is missing or too old")
    elseif(wish)
        message(FATAL_ERROR "CLKIT_WITH_${name} needs ${package}, which is missing or too old. See docs/install.md.")
    endif()
endmacro()

set(clkit_image_formats "")
clkit_optional_format(TIFF AUTO libtiff-dev libtiff-4>=4.5)
clkit_optional_format(WEBP AUTO libwebp-dev libwebp libwebpdemux libwebpmux)
clkit_optional_format(EXR AUTO libopenexr-dev OpenEXR>=3.1)
clkit_optional_format(AVIF AUTO libavif-dev libavif>=0.11)
clkit_optional_format(JPEG_XL AUTO libjxl-dev libjxl>=0.7)
# Only on request, because Debian's libheif links code under the GPL.
clkit_optional_format(HEIC OFF libheif-dev libheif>=1.15)

find_package(GIF 5.1 QUIET)
set(found ${GIF_FOUND})
clkit_optional_format(GIF AUTO libgif-dev)

find_path(CLKIT_STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb)
set(found ${CLKIT_STB_INCLUDE_DIR})
clkit_optional_format(STB AUTO libstb-dev)
list(REMOVE_ITEM clkit_image_packages libstb-dev)  # It has only headers.

pkg_check_modules(clkit_image_libraries REQUIRED IMPORTED_TARGET ${clkit_image_modules})
