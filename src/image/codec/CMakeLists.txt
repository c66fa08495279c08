target_sources(clkit PRIVATE
    bmp.cpp
    decode.cpp
    decoded_image.cpp
    encode.cpp
    exif.cpp
    exr.cpp
    gif.cpp
    hdr.cpp
    jpeg.cpp
    libjpeg.cpp
    pending_save.cpp
    png.cpp
    pnm.cpp
    stb_decode.cpp
    stb_encode.cpp
    tga.cpp
)

# The macros and static names of libjpeg and stb stay within these files.
set_property(SOURCE libjpeg.cpp stb_decode.cpp stb_encode.cpp TARGET_DIRECTORY clkit
             PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
