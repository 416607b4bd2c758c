/*
 * Instruction sets. The Makefile compiles each file in lib/pass and lib/kernel once per set, and
 * those in lib/pass once more as the "probe" variant, in which --show and --trace record.
 */
#ifndef FX_CPU_ISA_H
#define FX_CPU_ISA_H

#include "base/error.h"

enum fx_isa { FX_BASE, FX_AVX2, FX_AVX512, FX_ISAS };

extern const char *const fx_isa_names[FX_ISAS + 1];

/* The set in use; FX_BASE until fx_isa_choose is called. */
extern enum fx_isa fx_isa;

enum fx_isa fx_isa_best(void);

/* Uses the set of that name, or the processor's best for NULL or "". */
int fx_isa_choose(const char *name, struct fx_error *error);

#ifndef FX_VARIANT
#define FX_VARIANT base
#endif
#define FX_JOIN_(a, b) a##_##b
#define FX_JOIN(a, b) FX_JOIN_(a, b)

/* A global name as this variant has it: FX_ISA(fx_fog) is fx_fog_avx2 in the AVX2 build. */
#define FX_ISA(name) FX_JOIN(name, FX_VARIANT)

/* Declares the variants of a table of kernels, and picks the one in use. */
#define FX_DECLARE_KERNELS(name) extern const struct name name##_base, name##_avx2, name##_avx512
#define FX_KERNELS(name) \
	(fx_isa == FX_AVX512 ? &name##_avx512 : fx_isa == FX_AVX2 ? &name##_avx2 : &name##_base)

#endif
