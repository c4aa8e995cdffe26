from extraction.fetch import Fetcher


def fetch_url(url, policy):
    return Fetcher(policy).fetch(url)
