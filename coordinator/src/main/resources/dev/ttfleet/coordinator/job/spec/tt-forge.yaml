source:
  beside:
    tt-forge: {repo: 'https://github.com/tenstorrent/tt-forge.git'}
