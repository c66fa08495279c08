target_sources(clkit_core PRIVATE
    copy/copy.cpp
    copy/fill.cpp
    copy/texture_copy.cpp
    histogram/histogram.cpp
    scan/compact.cpp
    scan/reduce.cpp
    scan/scan.cpp
    scan/scan_shapes.cpp
    scan/tiles.cpp
    sort/cpu/cpu_sort.cpp
    sort/job.cpp
    sort/nvidia/onesweep.cpp
    sort/nvidia/small_sorts.cpp
    sort/portable/portable_sort.cpp
    sort/radix_sort.cpp
    sort/sort.cpp
)
