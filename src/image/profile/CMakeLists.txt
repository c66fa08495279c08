target_sources(clkit PRIVATE
    cicp.cpp
    curves.cpp
    file_space.cpp
    host_conversion.cpp
    icc_profile.cpp
    primaries.cpp
    saved_space.cpp
)

# The macros of Little CMS stay within this file.
set_property(SOURCE icc_profile.cpp TARGET_DIRECTORY clkit PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
