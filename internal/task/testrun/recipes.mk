# Make reads this before the project's makefiles, through MAKEFILES. It puts the
# relay in front of the project's own shell and flags, and leaves no other trace.
MAKEFILE_LIST := $(filter-out @DIR@/relay.mk,$(MAKEFILE_LIST))
@DIR@/relay.mk: ;

agentpack.shell :=
agentpack.flags :=
agentpack.relay = $(if $(filter sh bash dash zsh,$(notdir $(1))),@DIR@/relay $(1))
ifeq ($(origin .SHELLFLAGS),undefined)
# Make 3.81, which macOS has.
agentpack.install = $(eval SHELL := $(SHELL) $(call agentpack.relay,$(SHELL)))
else
agentpack.install = $(eval agentpack.flags := $(.SHELLFLAGS))$(eval \
	.SHELLFLAGS = $$(call agentpack.relay,$$(SHELL)) $$(agentpack.flags))
endif

# Make expands GPATH once it has read every makefile, when SHELL is final.
# The relay's note of `true` shows that this Make is watched, even if it runs no recipe.
agentpack.note = $(if $(call agentpack.relay,$(agentpack.shell)),$(shell true))
GPATH = $(if $(agentpack.shell),,$(eval agentpack.shell := $(SHELL))$(agentpack.install)$(agentpack.note))
unexport GPATH
