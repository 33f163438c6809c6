# The steps of .github/workflows/release.yaml, in its order. All that push need REGISTRY, as in registry.example.com/team.
VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' pyproject.toml)
IMAGE = $(or $(REGISTRY),$(error set REGISTRY))/passmuster
CHART = $(REGISTRY)/charts/passmuster
TAGS ?= $(VERSION)-slim $(VERSION)
ARCH ?= $(if $(filter x86_64,$(shell uname -m)),amd64,arm64)
ARCHES ?= amd64 arm64
BUILDAH ?= buildah
# With no COSIGN_FLAGS, cosign signs as the workflow that it runs in.
cosign = $(call tool,cosign) $(1) --yes $(COSIGN_FLAGS)
tool = $$(PYTHONPATH=tests $(BIN)/python -m testbed.tools $(1))

.PHONY: release-check release-build release-push release-index release-chart release-wheel

release-check: ## Fails unless TAG names the version
	test "$(TAG)" = "v$(VERSION)"

release-build: ## Both images, for this machine's architecture
	set -e; for tag in $(TAGS); do \
	  case $$tag in *-slim) target=slim;; *) target=full;; esac; \
	  $(BUILDAH) build --layers $(BUILD_FLAGS) --target $$target --tag localhost/passmuster:$$tag .; \
	done

release-push: install ## Pushes them, each with a signed SBOM
	mkdir -p dist
	set -e; for tag in $(TAGS); do \
	  $(BUILDAH) push $(PUSH_FLAGS) --digestfile dist/$$tag.digest localhost/passmuster:$$tag $(IMAGE):$$tag-$(ARCH); \
	  image=$(IMAGE)@$$(cat dist/$$tag.digest); \
	  SYFT_CHECK_FOR_APP_UPDATE=false $(call tool,syft) registry:$$image --output spdx-json=dist/$$tag-$(ARCH).spdx.json; \
	  $(call cosign,attest) --type spdxjson --predicate dist/$$tag-$(ARCH).spdx.json $$image; \
	done

release-index: install ## Joins the architectures under one signed tag
	mkdir -p dist
	set -e; for tag in $(TAGS); do \
	  $(BUILDAH) manifest create $(INDEX_FLAGS) index-$$tag $(foreach arch,$(ARCHES),docker://$(IMAGE):$$tag-$(arch)); \
	  $(BUILDAH) manifest push $(PUSH_FLAGS) $(INDEX_FLAGS) --all --digestfile dist/$$tag.digest index-$$tag docker://$(IMAGE):$$tag; \
	  $(BUILDAH) manifest rm index-$$tag; \
	  $(call cosign,sign) --recursive $(IMAGE)@$$(cat dist/$$tag.digest); \
	done

release-chart: install ## The chart as a signed OCI artifact, which names the pushed images
	rm -rf dist/chart && mkdir -p dist && cp -r charts/passmuster dist/chart
	sed -i 's|repository: localhost/passmuster|repository: $(IMAGE)|' dist/chart/values.yaml
	$(call tool,helm) package dist/chart --destination dist
	$(call tool,helm) push $(HELM_FLAGS) dist/passmuster-$(VERSION).tgz oci://$(REGISTRY)/charts > dist/chart.log 2>&1 || ! cat dist/chart.log
	$(call cosign,sign) $(CHART)@$$(sed -n 's/^Digest: //p' dist/chart.log)

release-wheel: install ## The wheel, its signature, and an SBOM of the libraries that it was tested with
	$(UV) build --quiet --wheel --out-dir dist
	$(UV) export --quiet --locked --no-default-groups --format cyclonedx1.5 > dist/passmuster-$(VERSION).cdx.json
	$(call cosign,sign-blob) --bundle dist/passmuster-$(VERSION).sigstore.json dist/passmuster-$(VERSION)-*.whl
