name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
env:
  TAG: ${{ github.ref_name }}
jobs:
  test:
    uses: ./.github/workflows/ci.yaml

  images:
    needs: test
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    permissions: {contents: read, packages: write, id-token: write}
    steps:
      - uses: actions/checkout@v5
        with: {persist-credentials: false}
      - uses: actions/setup-python@v6
        with: {python-version: "3.11"}
      - &log-in
        name: Log in to the registry
        env:
          TOKEN: ${{ github.token }}
        # buildah, Helm, syft and cosign all read Docker's credentials.
        run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$TOKEN"
          echo "REGISTRY=ghcr.io/${GITHUB_REPOSITORY_OWNER,,}" >> "$GITHUB_ENV"
      - run: make release-check
      - run: make release-build
      - run: make release-push

  publish:
    needs: images
    runs-on: ubuntu-24.04
    permissions: {contents: write, packages: write, id-token: write}
    steps:
      - uses: actions/checkout@v5
        with: {persist-credentials: false}
      - uses: actions/setup-python@v6
        with: {python-version: "3.11"}
      - *log-in
      - run: make release-index
      - run: make release-chart
      - run: make release-wheel
      - run: gh release create "$TAG" --verify-tag --generate-notes dist/passmuster-*
        env:
          GH_TOKEN: ${{ github.token }}
