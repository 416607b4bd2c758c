# See README.md for the targets, and lib/README.md for what is built how.

VERSION = 0.1.0
PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O3 -g1
PKG_CONFIG ?= pkg-config

.SECONDARY:
.DELETE_ON_ERROR:
.PHONY: all deps demo test man lint tidy format sanitize fuzz bench test-slurm install uninstall dist clean FORCE

# `make deps GOAL` must install the libraries before anything asks where they are.
ifneq ($(filter deps,$(MAKECMDGOALS)),)
AFTER_DEPS := $(filter-out deps,$(MAKECMDGOALS))
deps:
	.ci/deps $(AFTER_DEPS)
	$(if $(AFTER_DEPS),$(MAKE) $(if $(filter -j%,$(MAKEFLAGS)),,-j$$(nproc)) $(AFTER_DEPS))
$(AFTER_DEPS): deps
	@:
else

PACKAGES = OpenEXR libpng libdeflate
PACKAGE_FLAGS := $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(PACKAGES)))
PACKAGE_LIBS := $(shell $(PKG_CONFIG) --libs $(PACKAGES))
GCC := $(if $(findstring clang,$(shell $(CC) --version)),,yes)

# Without contraction every instruction set rounds alike; the other two let loops vectorise.
MATH = -ffp-contract=off -fno-trapping-math -fno-math-errno
WARNINGS = -Wall -Wextra $(WERROR) $(if $(GCC),,-Wno-pass-failed)
INCLUDES = -D_GNU_SOURCE -DFX_VERSION='"$(VERSION)"' -Ilib -Icmd -Itests $(PACKAGE_FLAGS) $(CPPFLAGS)
COMPILE = $(CC) -std=c11 -pthread $(INCLUDES) $(WARNINGS) $(CFLAGS) $(MATH) -MMD -MP -c $< -o $@
LIBS = -Wl,--as-needed $(PACKAGE_LIBS) -lm -pthread $(LDLIBS)
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

ifneq ($(filter x86_64%,$(shell $(CC) -dumpmachine)),)
FLAGS_avx2 = -mavx2 -mf16c -mbmi2 -mtune=skylake
FLAGS_avx512 = $(FLAGS_avx2) -mavx512f -mavx512bw -mavx512dq -mavx512vl -mprefer-vector-width=512
endif
FLAGS_probe = -DFX_PROBE -O1

COMMANDS := $(sort $(basename $(notdir $(wildcard cmd/*.c))))
PASSES := $(wildcard lib/pass/*.c lib/pass/*/*.c)
KERNELS := $(PASSES) $(wildcard lib/kernel/*.c)
PLAIN := $(filter-out $(KERNELS) cmd/common/main.c,$(wildcard lib/*/*.c cmd/*.c cmd/*/*.c))
OBJECTS := $(PLAIN:%.c=$(BUILD)/%.o) $(PASSES:%.c=$(BUILD)/%.probe.o) $(BUILD)/commands.o \
    $(foreach isa,base avx2 avx512,$(KERNELS:%.c=$(BUILD)/%.$(isa).o))

# OpenEXRCore decodes DWA rightly from 3.3.3 on; before that, the C++ library has to.
ifeq ($(shell $(PKG_CONFIG) --atleast-version=3.3.3 OpenEXR && echo new),)
OBJECTS += $(BUILD)/lib/io/exr_legacy.o
INCLUDES += -DFX_LEGACY_EXR
LIBS += -lstdc++
endif

PROGRAM = $(BUILD)/bin/fxpipe
ARCHIVE = $(BUILD)/libfxpipe.a
UNITS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*.c))
SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))

all: $(PROGRAM) $(COMMANDS:%=$(BUILD)/bin/fx-%)

$(PROGRAM): $(BUILD)/cmd/common/main.o $(ARCHIVE)
	@mkdir -p $(@D)
	$(LINK)

$(BUILD)/bin/fx-%: | $(PROGRAM)
	ln -sf fxpipe $@

$(ARCHIVE): $(OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE)

$(BUILD)/%.o: %.cpp
	@mkdir -p $(@D)
	$(CXX) -std=c++17 $(INCLUDES) $(WARNINGS) $(CFLAGS) -MMD -MP -c $< -o $@

define variant
$$(BUILD)/%.$(1).o: %.c
	@mkdir -p $$(@D)
	$$(COMPILE) -DFX_VARIANT=$(1) $$(FLAGS_$(1))
endef
$(foreach name,base avx2 avx512 probe,$(eval $(call variant,$(name))))

# Prints which loops of a kernel file gcc vectorises: make build/lib/pass/fog.avx2.loops
define loops
$$(BUILD)/%.$(1).loops: %.c $$(BUILD)/%.$(1).o
	@$$(CC) -std=c11 $$(INCLUDES) -O3 $$(MATH) $$(FLAGS_$(1)) -fopt-info-vec-optimized -S $$< -o /dev/null 2>$$@
endef
$(foreach name,base avx2 avx512,$(eval $(call loops,$(name))))

# The registry: a new file in cmd/ is a new command.
$(BUILD)/commands.c: FORCE
	@mkdir -p $(@D)
	@{ echo '#include "common/command.h"'; \
	  printf 'extern const struct fx_command fx_%s_command;\n' $(COMMANDS); \
	  echo 'const struct fx_command *const fx_commands[] = {'; \
	  printf '\t&fx_%s_command,\n' $(COMMANDS); printf '\tNULL\n};\n'; } >$@.new
	@cmp -s $@.new $@ && rm $@.new || mv $@.new $@

$(BUILD)/commands.o: $(BUILD)/commands.c
	$(COMPILE)

$(BUILD)/tests/unit/%: $(BUILD)/tests/unit/%.o $(SUPPORT) $(ARCHIVE)
	$(LINK) -lcmocka

$(BUILD)/tests/tools/%: $(BUILD)/tests/tools/%.o $(ARCHIVE)
	$(LINK)

man: all
	@for page in man/*.1; do man/refresh.sh $(PROGRAM) $$page >$(BUILD)/page && \
	    { cmp -s $(BUILD)/page $$page || cp -v $(BUILD)/page $$page; } || exit; done

FILES ?= $(shell find cmd lib tests -name '*.c')

# One process for each file: clang-tidy 14 carries state from one file to the next.
tidy:
	printf '%s\n' $(FILES) | xargs -P "$$(nproc)" -I {} clang-tidy --quiet {} -- -std=c11 $(INCLUDES)

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/lib $(BUILD)/cmd $(BUILD)/tests -name '*.d' 2>/dev/null)
endif
