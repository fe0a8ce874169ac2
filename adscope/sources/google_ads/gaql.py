"""Every query that AdScope sends. Only dates are ever filled in, never anyone's text."""

_FIGURES = "metrics.impressions, metrics.clicks, metrics.cost_micros, metrics.conversions"
_DAYS = "segments.date BETWEEN '{start:%Y-%m-%d}' AND '{end:%Y-%m-%d}'"

CUSTOMER = """
    SELECT customer.descriptive_name, customer.time_zone, customer.currency_code, customer.manager
    FROM customer"""
CLIENTS = """
    SELECT customer_client.id, customer_client.descriptive_name FROM customer_client
    WHERE customer_client.manager = FALSE AND customer_client.status = 'ENABLED'"""

TERMS = f"""
    SELECT segments.date, campaign.name, ad_group.name, search_term_view.search_term,
        search_term_view.status, {_FIGURES}
    FROM search_term_view WHERE {_DAYS}"""
# This view holds the other campaigns' terms too, which would then count twice.
PERFORMANCE_MAX_TERMS = f"""
    SELECT segments.date, campaign.name, campaign.advertising_channel_type,
        campaign_search_term_view.search_term, {_FIGURES}
    FROM campaign_search_term_view
    WHERE {_DAYS} AND campaign.advertising_channel_type = 'PERFORMANCE_MAX'"""
# Performance Max is left out, because much of its spend is not on searches at all.
SEARCH_SPEND = f"""
    SELECT campaign.name, metrics.cost_micros FROM campaign
    WHERE {_DAYS} AND campaign.advertising_channel_type IN ('SEARCH', 'SHOPPING')"""

CAMPAIGNS = """
    SELECT campaign.resource_name, campaign.name, campaign.advertising_channel_type
    FROM campaign WHERE campaign.status != 'REMOVED'"""
AD_GROUPS = """
    SELECT ad_group.resource_name, ad_group.name, ad_group.campaign, ad_group.type
    FROM ad_group WHERE ad_group.status != 'REMOVED'"""
AD_GROUP_CRITERIA = """
    SELECT ad_group_criterion.resource_name, ad_group_criterion.ad_group,
        ad_group_criterion.negative, ad_group_criterion.keyword.text,
        ad_group_criterion.keyword.match_type
    FROM ad_group_criterion
    WHERE ad_group_criterion.type = 'KEYWORD' AND ad_group_criterion.status != 'REMOVED'"""
CAMPAIGN_NEGATIVES = """
    SELECT campaign_criterion.resource_name, campaign_criterion.campaign,
        campaign_criterion.keyword.text, campaign_criterion.keyword.match_type
    FROM campaign_criterion
    WHERE campaign_criterion.type = 'KEYWORD' AND campaign_criterion.negative = TRUE
        AND campaign_criterion.status != 'REMOVED'"""
LISTS = """
    SELECT shared_set.resource_name, shared_set.name FROM shared_set
    WHERE shared_set.status = 'ENABLED'
        AND shared_set.type IN ('NEGATIVE_KEYWORDS', 'ACCOUNT_LEVEL_NEGATIVE_KEYWORDS')"""
LIST_MEMBERS = """
    SELECT shared_criterion.resource_name, shared_criterion.shared_set,
        shared_criterion.keyword.text, shared_criterion.keyword.match_type
    FROM shared_criterion WHERE shared_criterion.type = 'KEYWORD'"""
ATTACHMENTS = """
    SELECT campaign_shared_set.resource_name, campaign_shared_set.campaign,
        campaign_shared_set.shared_set, shared_set.type
    FROM campaign_shared_set
    WHERE campaign_shared_set.status = 'ENABLED' AND shared_set.type = 'NEGATIVE_KEYWORDS'"""
ACCOUNT_WIDE_LISTS = """
    SELECT customer_negative_criterion.negative_keyword_list.shared_set
    FROM customer_negative_criterion"""

# Google insists on both dates, within the last 30 days, and on the limit.
KEYWORDS_CREATED = """
    SELECT change_event.change_resource_name, change_event.change_date_time,
        change_event.client_type
    FROM change_event
    WHERE change_event.change_date_time >= '{start:%Y-%m-%d %H:%M:%S}'
        AND change_event.change_date_time <= '{end:%Y-%m-%d %H:%M:%S}'
        AND change_event.change_resource_type = 'AD_GROUP_CRITERION'
        AND change_event.resource_change_operation = 'CREATE'
    ORDER BY change_event.change_date_time DESC LIMIT 10000"""
