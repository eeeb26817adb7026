/* What Python cannot say: single instructions, the clock, big allocations and the processor's features. */
#pragma once
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#if UINTPTR_MAX <= UINT32_MAX
#error "Coachwhip needs a 64-bit compiler and a 64-bit Python"
#endif
#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#define NOMINMAX
#define NOGDI
#define NOUSER
#include <windows.h>
/* Relics that expand to nothing, and would erase a field of the same name. */
#undef near
#undef far
#undef pascal
#undef cdecl
#else
#include <signal.h>
#include <sys/mman.h>
#include <time.h>
#endif
#ifdef _MSC_VER
#include <intrin.h>
#elif defined(__x86_64__)
#include <cpuid.h>
#endif

/* @cython.inline is an order, not a hint: constant arguments such as a colour then specialise the body. */
#undef CYTHON_INLINE
#ifdef _MSC_VER
#define CYTHON_INLINE __forceinline
#else
#define CYTHON_INLINE inline __attribute__((always_inline))
#endif

static CYTHON_INLINE int popcount(uint64_t bits) {
#if defined(_MSC_VER) && defined(__AVX2__)
    return (int)__popcnt64(bits);
#elif defined(__POPCNT__) || defined(__aarch64__)
    return __builtin_popcountll(bits);
#else
    bits -= bits >> 1 & 0x5555555555555555u;
    bits = (bits & 0x3333333333333333u) + (bits >> 2 & 0x3333333333333333u);
    return (int)(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0Fu) * 0x0101010101010101u >> 56);
#endif
}

#ifdef _MSC_VER
static CYTHON_INLINE int lowest_bit(uint64_t bits) { unsigned long at; _BitScanForward64(&at, bits); return (int)at; }
static CYTHON_INLINE int highest_bit(uint64_t bits) { unsigned long at; _BitScanReverse64(&at, bits); return (int)at; }
#define multiply_high(a, b) __umulh(a, b)
#define prefetch(address) PreFetchCacheLine(PF_TEMPORAL_LEVEL_1, address)
#define prefetch_far(address) prefetch(address)
#else
#define lowest_bit(bits) __builtin_ctzll(bits)
#define highest_bit(bits) (63 - __builtin_clzll(bits))
#define multiply_high(a, b) ((uint64_t)((unsigned __int128)(a) * (b) >> 64))
#define prefetch(address) __builtin_prefetch(address)
#define prefetch_far(address) __builtin_prefetch(address, 0, 2) /* only as far as the second cache */
#endif

#define is_raised(flag) (*(volatile unsigned char *)(flag))

/* Runs Python's signal handlers from a loop without the GIL. What one raises stays set for the caller. */
static inline int handler_raised(void) {
    PyGILState_STATE state = PyGILState_Ensure();
    int failed = PyErr_CheckSignals();
    PyGILState_Release(state);
    return failed;
}

static inline double monotonic_seconds(void) {
#ifdef _WIN32
    LARGE_INTEGER ticks, frequency;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&frequency);
    return (double)ticks.QuadPart / (double)frequency.QuadPart;
#else
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
#endif
}

/* What is as large as a huge page gets whole ones, since its ends would otherwise be left with small pages. */
#define HUGE_PAGE ((size_t)2 << 20)
#define mapped_size(size) ((size) < HUGE_PAGE ? (size) : ((size) + HUGE_PAGE - 1) & ~(HUGE_PAGE - 1))

/* Zeroed, page-aligned memory that costs nothing until it is touched. NULL if there is none. */
static inline void *map_pages(size_t size) {
#ifdef _WIN32
    return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
#else
    const size_t slack = size < HUGE_PAGE ? 0 : HUGE_PAGE;
    if (size > SIZE_MAX / 2) return NULL;
    size = mapped_size(size);
    char *pages = mmap(NULL, size + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (pages == MAP_FAILED) return NULL;
    if (slack) {
        const size_t skipped = -(uintptr_t)pages % HUGE_PAGE;
        if (skipped) munmap(pages, skipped);
        pages += skipped;
        munmap(pages + size, slack - skipped);
    }
#ifdef MADV_HUGEPAGE
    madvise(pages, size, MADV_HUGEPAGE);
#endif
    return pages;
#endif
}

static inline void unmap_pages(void *pages, size_t size) {
    if (!pages) return;
#ifdef _WIN32
    VirtualFree(pages, 0, MEM_RELEASE);
#else
    munmap(pages, mapped_size(size));
#endif
}

/* A read-only view of an open file, which outlives the file's descriptor or handle. NULL on failure. */
static inline void *map_file(Py_ssize_t handle, size_t size) {
#ifdef _WIN32
    HANDLE mapping = CreateFileMappingW((HANDLE)handle, NULL, PAGE_READONLY, 0, 0, NULL);
    void *view = mapping ? MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, size) : NULL;
    if (mapping) CloseHandle(mapping);
    return view;
#else
    void *view = mmap(NULL, size, PROT_READ, MAP_SHARED, (int)handle, 0);
    if (view == MAP_FAILED) return NULL;
    madvise(view, size, MADV_RANDOM);
    return view;
#endif
}

/* Reading a view of a file that was cut short raises SIGBUS. A guarded view turns to zeros instead.
   Windows lets nobody cut a mapped file. Views come and go under the GIL. */
#ifdef _WIN32
#define guard_view(view, size) 1
#else
#define GUARDED_VIEWS 16384
static volatile struct { char *start; size_t size; } guarded[GUARDED_VIEWS];
static struct sigaction unguarded;

static void on_bus_error(int number, siginfo_t *fault, void *context) {
    for (int slot = 0; slot < GUARDED_VIEWS; slot++)
        if ((uintptr_t)fault->si_addr - (uintptr_t)guarded[slot].start < guarded[slot].size
            && mmap(guarded[slot].start, guarded[slot].size, PROT_READ, MAP_PRIVATE | MAP_ANON | MAP_FIXED, -1, 0) != MAP_FAILED)
            return;
    sigaction(number, &unguarded, NULL);
    raise(number);
}

static inline int guard_view(void *view, size_t size) {
    static struct sigaction guard;
    if (!guard.sa_flags) {
        guard.sa_sigaction = on_bus_error, guard.sa_flags = SA_SIGINFO;
        sigaction(SIGBUS, &guard, &unguarded);
    }
    for (int slot = 0; slot < GUARDED_VIEWS; slot++)
        if (!guarded[slot].size) return guarded[slot].start = view, guarded[slot].size = size, 1;
    return 0;
}
#endif

static inline void unmap_file(void *view, size_t size) {
#ifdef _WIN32
    if (view) UnmapViewOfFile(view);
#else
    for (int slot = 0; slot < GUARDED_VIEWS; slot++)
        if (guarded[slot].start == view) guarded[slot].size = 0;
    if (view) munmap(view, size);
#endif
}

/* 1 for x86-64-v3, 2 if there is AVX-512 with VNNI and VBMI2 as well, else 0. */
static inline int cpu_vector_level(void) {
#if defined(__x86_64__) || defined(_M_X64)
    unsigned basic[4], extended[4], amd[4], saved;
#ifdef _MSC_VER
#define ASK(leaf, out) __cpuidex((int *)out, leaf, 0)
#else
#define ASK(leaf, out) __cpuid_count(leaf, 0, out[0], out[1], out[2], out[3])
#endif
    ASK(0, basic);
    if (basic[0] < 7) return 0;
    ASK(1, basic); ASK(7, extended); ASK(0x80000001, amd);
    const unsigned fma_popcnt_osxsave_avx = 1u << 12 | 1u << 23 | 1u << 27 | 1u << 28;
    const unsigned bmi_avx2_bmi2 = 1u << 3 | 1u << 5 | 1u << 8, lzcnt = 1u << 5;
    if (~basic[2] & fma_popcnt_osxsave_avx || ~extended[1] & bmi_avx2_bmi2 || ~amd[2] & lzcnt) return 0;
#ifdef _MSC_VER
    saved = (unsigned)_xgetbv(0);
#else
    __asm__ volatile("xgetbv" : "=a"(saved) : "c"(0) : "edx");
#endif
    const unsigned f_dq_bw_vl = 1u << 16 | 1u << 17 | 1u << 30 | 1u << 31, vbmi2_vnni = 1u << 6 | 1u << 11;
    const unsigned registers_of_avx = 0x06, registers_of_avx512 = 0xE0; /* which the system must save */
    if (~saved & registers_of_avx) return 0;
    return ~extended[1] & f_dq_bw_vl || ~extended[2] & vbmi2_vnni || ~saved & registers_of_avx512 ? 1 : 2;
#else
    return 0;
#endif
}
