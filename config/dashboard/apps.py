from django.contrib.admin.apps import SimpleAdminConfig


class DashboardConfig(SimpleAdminConfig):
    """Leaves finding the admin modules to `config.urls`, so that only the web server loads them."""

    default_site = "config.dashboard.site.Dashboard"
