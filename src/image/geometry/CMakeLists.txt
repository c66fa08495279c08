target_sources(clkit PRIVATE
    perspective.cpp
    rearrange.cpp
    remap.cpp
    resample.cpp
    resize.cpp
    warp.cpp
)
