target_sources(clkit PRIVATE
    color.cpp
    color_lut.cpp
    cube_file.cpp
    statistics.cpp
)
